from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

HERE = Path(__file__).parent
MANIFEST = ElementTree.parse(HERE / "package.xml").getroot()
NAME = "tp2m_ros"


def files(folder: str, pattern: str = "*") -> list[str]:
    """Paths from `folder`, since setuptools takes only relative ones and older releases know no `**`."""
    return sorted(str(path.relative_to(HERE / folder)) for path in (HERE / folder).glob(pattern) if path.is_file())


setup(
    name=NAME,
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license=MANIFEST.findtext("license"),
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: files(NAME, "data/**/*")},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", files(".", "launch/*")),
        (f"share/{NAME}/config", files(".", "config/*")),
    ],
    install_requires=[
        "filelock",
        "huggingface_hub",
        "numba>=0.57,!=0.58.0",  # 0.58.0 claims to accept numpy 1.21, and refuses it on import
        "numpy>=1.21",
        "onnx",
        "onnxruntime>=1.17",
        "onnxscript",
        # JetPack's own OpenCV is unknown to pip, and this one would hide it.
        "opencv-python-headless; 'tegra' not in platform_release",
        "openvino>=2025.4; platform_machine == 'x86_64'",
        "pillow>=9.1",
        "platformdirs",
        "PyYAML",
        "rosbags>=0.11",
        "safetensors",
        "scipy>=1.10",
        "torch>=2.6",
        "tqdm",
        "transformers>=5",
        "transforms3d",
        "trimesh>=4.6",
        "trimesh<5; python_version < '3.11'",  # 5 cannot be imported beside numpy 1.21, which Humble has
    ],
    extras_require={
        "train": ["charset-normalizer", "fast-simplification>=0.2", "matplotlib"],
        "view": ["open3d"],
        "rtx": ["tensorrt-rtx; platform_machine == 'x86_64'"],
        "test": ["pytest", "pytest-xdist"],
        "lint": ["import-linter", "mypy", "ruff", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": [
            "tp2m = tp2m_ros.cli.main:main",
            "perception_node = tp2m_ros.nodes.perception:main",
            "detector_node = tp2m_ros.nodes.detector:main",
            "replay_node = tp2m_ros.nodes.replay:main",
        ]
    },
    zip_safe=False,
)
