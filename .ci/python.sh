# Sourced by whatever needs the Python tools. They live in a virtual environment under target/.
tools=$PWD/target/python-tools
if [ ! -x "$tools/bin/check-jsonschema" ]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 check-jsonschema==0.40.0
fi
export PYTHONDONTWRITEBYTECODE=1 RUFF_NO_CACHE=true MYPY_CACHE_DIR=$tools/mypy-cache
