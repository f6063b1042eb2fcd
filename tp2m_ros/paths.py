"""Where shipped and cached files live."""

import os
from pathlib import Path

from platformdirs import user_cache_path

DATA = Path(__file__).parent / "data"
SHIPPED_MODEL = DATA / "model"
DEMO_PHOTO = DATA / "demo" / "motorbike.jpg"
DEMO_CALIBRATION = DATA / "demo" / "camera.yaml"
FAST_DDS_PROFILE = DATA / "fastdds.xml"
FAST_DDS_PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def cache_folder() -> Path:
    """Engines and training assets go here: `TP2M_CACHE`, or else the user's cache."""
    return Path(os.environ.get("TP2M_CACHE") or user_cache_path("tp2m_ros"))
