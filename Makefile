# Each target sets up what it needs in .venv.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --constraint scripts/constraints.txt
# A sourced ROS brings pytest plugins of its own, written for older releases of pytest.
# The slowest tests export networks, on one thread, so two run at a time.
PYTEST := env PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -p xdist -n 2 --dist worksteal

.PHONY: demo test lint

demo: $(VENV)/.runtime
	$(BIN)/tp2m demo

# The demo comes first: it downloads the models, which the nodes cannot do on loopback.
test: $(if $(ROS_DISTRO),,$(VENV)/.ros) $(VENV)/.development
	$(MAKE) --jobs 2 --output-sync lint demo
	$(PYTEST) -m "not ros"
	$(BIN)/python -c "import cv_bridge, rclpy, vision_msgs"
	scripts/loopback-only $(PYTEST) -m ros

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: setup.py scripts/constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable .
	touch $@

$(VENV)/.development: $(VENV)/.runtime
	$(INSTALL) --editable ".[train,rtx,test,lint]"
	touch $@

$(VENV)/.ros: scripts/install-ros.sh | $(VENV)/.development
	scripts/install-ros.sh $(VENV)
	touch $@
