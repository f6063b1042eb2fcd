"""Pretrained models, from the Hugging Face hub or from a folder."""

from pathlib import Path

from tp2m_ros.errors import InputError

DEFAULT_BACKBONE = "facebook/dinov2-small"
DEFAULT_DETECTOR = "facebook/detr-resnet-50"
PAPER_BACKBONE = "microsoft/resnet-50"
SEGMENTER = "facebook/sam2.1-hiera-tiny"
PINNED_REVISIONS = {
    SEGMENTER: "de431c4043854a71d8101e17995dfe596bf101a5",
    PAPER_BACKBONE: "34c2154c194f829b11125337b98c8f5f9965ff19",
    DEFAULT_BACKBONE: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    DEFAULT_DETECTOR: "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
}
CONFIG_FILE = "config.json"
PREPROCESSOR_FILE = "preprocessor_config.json"
# Never pytorch_model.bin: it is a pickle, and loading one can run code.
WEIGHTS_FILE = "model.safetensors"
MODEL_FILES = (CONFIG_FILE, PREPROCESSOR_FILE, WEIGHTS_FILE)


def model_folder(id_or_folder: str | Path, revision: str | None = None) -> Path:
    """The folder that holds a model's `MODEL_FILES`. A hub model is downloaded once; after that no network is tried.

    `revision` defaults to the pinned one for the default models, and to the main branch for others.
    """
    name = str(id_or_folder)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _snapshot(name, revision or PINNED_REVISIONS.get(name))
    if missing := _missing_files(folder):
        raise InputError(f"The model {name!r} has no {' or '.join(missing)} (looked in {folder}).")
    return folder


def _missing_files(folder: Path) -> list[str]:
    return [name for name in MODEL_FILES if not (folder / name).is_file()]


def _snapshot(model_id: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model_id, WEIGHTS_FILE, revision=revision)
        if isinstance(cached, str) and not _missing_files(Path(cached).parent):
            return Path(cached).parent
        return Path(snapshot_download(model_id, revision=revision, allow_patterns=list(MODEL_FILES)))
    except (OSError, ValueError) as error:
        raise InputError(
            f"The model {model_id!r} is not a folder, is not cached, and could not be downloaded: {error}"
        ) from error
