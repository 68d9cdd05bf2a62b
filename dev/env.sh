# Sourced by the other scripts: makes .venv when it is missing or out of date, and sets $PYTHON.
# To use an environment of your own, set VISSL_UOTA_PYTHON to its interpreter.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PYTHON=${VISSL_UOTA_PYTHON:-$ROOT/.venv/bin/python}

if [ -z "${VISSL_UOTA_PYTHON:-}" ]; then
  wanted=$(cat "$ROOT/pyproject.toml" "$ROOT/setup.py" | cksum)
  if [ ! -d "$ROOT/vissl_uota/_upstream" ] ||
    [ "$(cat "$ROOT/.venv/installed" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing vissl-uota into $ROOT/.venv. The first time, this takes a few minutes." >&2
    [ -x "$PYTHON" ] || python3 -m venv "$ROOT/.venv"
    "$PYTHON" -m pip install --quiet --editable "$ROOT[dev]" >&2
    echo "$wanted" >"$ROOT/.venv/installed"
  fi
fi
