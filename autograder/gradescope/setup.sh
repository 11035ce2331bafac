#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
source_folder="$(cd "$(dirname "$0")" && pwd)"
# Outside the source folder, which students' code is kept from.
tools="$(dirname "$source_folder")/mlcourse"

if ! command -v uv >/dev/null; then
  python3 -m pip --version >/dev/null 2>&1 || { apt-get update && apt-get install -y python3-pip; }
  python3 -m pip install --quiet --target "$tools/uv" uv
  PATH="$tools/uv/bin:$PATH"
fi
export UV_PYTHON_INSTALL_DIR="$tools/python"
uv venv --quiet --python "${MLCOURSE_PYTHON:-@PYTHON@}" "$tools/venv"
uv pip install --quiet --python "$tools/venv" --compile-bytecode -r "$source_folder/requirements.txt"
