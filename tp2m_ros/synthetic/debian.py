"""The files of a Debian package, without root."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tp2m_ros.errors import Tp2mError
from tp2m_ros.paths import cache_folder

SYSTEM_ROOT = Path("/")


def package_file(package: str, path: str) -> Path:
    """A file such as `usr/share/a.jpg`: the installed one, or else the one in a cached download of the package."""
    if (SYSTEM_ROOT / path).is_file():
        return SYSTEM_ROOT / path
    unpacked = cache_folder() / "debian" / package
    if not unpacked.exists():
        _download(package, unpacked)
    if not (unpacked / path).is_file():
        raise Tp2mError(f"The release of {package} in {unpacked} has no {path}.")
    return unpacked / path


def _download(package: str, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as folder:
        try:
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True, stdout=subprocess.DEVNULL)
            archives = [archive.name for archive in Path(folder).glob("*.deb")]
            subprocess.run(["dpkg-deb", "-x", *archives, "files"], cwd=folder, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise Tp2mError(
                f"Cannot get the Debian package {package}: {error}\n"
                f"Run `apt-get update` and try again, or unpack the package into {destination}."
            ) from error
        (Path(folder) / "files").rename(destination)
