#!/usr/bin/env bash
# Tests `wireproof key` against a real Secret Service, on a bus and in a folder that last only for the run.
# Needs dbus-run-session, dbus-send and gnome-keyring-daemon (Debian: dbus, gnome-keyring).
set -euo pipefail
self=$(realpath "$0")
cd "$(dirname "$self")/.."

if [[ ${1:-} != --on-private-bus ]]; then
    for program in dbus-run-session dbus-send gnome-keyring-daemon; do
        command -v "$program" >/dev/null || { echo "$program is missing: install dbus and gnome-keyring" >&2; exit 2; }
    done
    home=$(mktemp -d)
    trap 'rm -rf "$home"' EXIT
    env -u DISPLAY -u WAYLAND_DISPLAY -u GNOME_KEYRING_CONTROL XDG_DATA_HOME="$home" XDG_RUNTIME_DIR="$home" \
        dbus-run-session -- "$self" --on-private-bus
    exit
fi

gnome-keyring-daemon --components=secrets --unlock --foreground <<<throwaway >/dev/null &
daemon=$!
trap 'kill "$daemon"' EXIT

# Asking the bus itself, since a call to the service would start a second, locked one.
is_up() {
    dbus-send --print-reply --dest=org.freedesktop.DBus /org/freedesktop/DBus \
        org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets &>/dev/null
}
until is_up; do
    ((SECONDS < 30)) || { echo "the Secret Service didn't start" >&2; exit 2; }
    sleep 0.1
done

WIREPROOF_TEST_BUS=$DBUS_SESSION_BUS_ADDRESS "${CARGO:-cargo}" test -p wireproof --test app -- --include-ignored keychain::
