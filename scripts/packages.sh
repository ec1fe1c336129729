# shellcheck shell=bash
# Installs the system packages that a script needs. Source it.

# To build with sound, and to open a window.
export EDITOR_PACKAGES="build-essential pkg-config libasound2-dev libgl1 libegl1 libgl1-mesa-dri libx11-xcb1
  libxcursor1 libxi6 libxkbcommon-x11-0"
# For the tests that use a real window, sound server, browser and audio tools.
export TEST_PACKAGES="xvfb xdotool imagemagick pulseaudio pulseaudio-utils libasound2-plugins chromium sox ffmpeg nodejs"

# install_packages LIST: installs those of a list of Debian packages that are missing.
install_packages() {
  [ "$(uname)" = Linux ] || return 0
  local package wanted missing=() as_root=()
  read -r -d '' -a wanted <<<"$1" || true
  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's form of these Debian packages: ${wanted[*]}" >&2
    return 0
  fi
  for package in "${wanted[@]}"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
