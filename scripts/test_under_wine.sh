#!/usr/bin/env bash
# Runs the tests that need no window on the Windows bpy wheel, under Wine. Options go to pytest.
# It needs Debian's wine and wine64, micromamba, and this clone's .venv. The first run downloads
# about 600 MB into TSUNAMI_WINE, by default ~/.cache/tsunami-wine.
set -euo pipefail
cd "$(dirname "$0")/.."
home=${TSUNAMI_WINE:-$HOME/.cache/tsunami-wine}
packages=$home/python/Lib/site-packages
export WINEPREFIX=$home/prefix WINEDEBUG=-all

for program in wine micromamba .venv/bin/python; do
  command -v "$program" >/dev/null || { echo "This needs $program" >&2; exit 1; }
done
install() {
  .venv/bin/python -m pip install --quiet --upgrade --target "$packages" --platform win_amd64 \
    --python-version 3.11 --only-binary=:all: "$@"
}

wanted=$home/installed-$(sha256sum <pyproject.toml | cut -c1-16)
if [[ ! -e $wanted ]]; then
  [[ -e $home/python/python.exe ]] ||
    micromamba create --yes --quiet -p "$home/python" --platform win-64 -c conda-forge python=3.11
  # pip judges markers by this system, so what only Windows needs is named here.
  mapfile -t needs < <(.venv/bin/python -c "
import tomllib
project = tomllib.load(open('pyproject.toml', 'rb'))['project']
print(*(need for need in project['dependencies'] if not need.startswith('bpy')), sep='\n')")
  # With numpy left open, pip tries every bpy wheel against the newest one.
  install numpy==1.26.4 "${needs[@]}" "bpy~=4.5.0" pytest colorama tzdata
  wineboot --init </dev/null 2>&1 | cat
  wine winecfg -v win10 </dev/null 2>&1 | cat
  touch "$wanted"
fi
ln -sfn "$PWD" "$packages/tsunami"

# Python under Wine needs pipes, not files or a terminal. Building packages needs this system's tools.
# Wine has no read-only folders, and cannot load the OpenXR loader.
wine "$home/python/python.exe" -P -m pytest -p no:cacheprovider -m "not rig" \
  --ignore tests/packaging -k "not read_only_files_and_folders and not library_is_gone" \
  "$@" </dev/null 2>&1 | cat
