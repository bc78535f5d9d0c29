#!/bin/sh
# Installs Chromium, poppler and Tesseract if they are missing, or says what to install.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_browser() {
	[ -n "${SB_CHROME_PATH:-}" ] && return
	# Ubuntu's chromium-browser is there even when the snap that it stands for is not.
	for name in chromium-headless-shell chrome-headless-shell headless-shell headless_shell chromium chromium-browser google-chrome-stable google-chrome chrome; do
		has "$name" && "$name" --version >/dev/null 2>&1 && return
	done
	[ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ]
}

apt() {
	if [ "$(id -u)" = 0 ]; then
		DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
	else
		sudo DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
	fi
}

install_with_apt() {
	apt update
	has pdftotext || apt install -y --no-install-recommends poppler-utils
	has tesseract || apt install -y --no-install-recommends tesseract-ocr
	has_browser && return
	# Ubuntu has no headless shell, and its package of Chromium has another name.
	for package in chromium-headless-shell chromium chromium-browser; do
		if apt-cache show "$package" 2>/dev/null | grep -q '^Version:'; then
			apt install -y --no-install-recommends "$package" fonts-liberation
			return
		fi
	done
}

has_browser && has pdftotext && has tesseract && exit
echo "Installing Chromium, poppler and Tesseract, as far as they are missing." >&2
if has apt-get; then
	install_with_apt
elif [ "$(uname)" = Darwin ] && has brew; then
	has pdftotext || brew install poppler
	has tesseract || brew install tesseract
	has_browser || brew install --cask google-chrome
fi

has pdftotext || echo "PDFs cannot be read until you install poppler." >&2
has tesseract || echo "Scanned pages cannot be read until you install Tesseract." >&2
if ! has_browser; then
	! has chromium-browser || echo "chromium-browser does not run. On Ubuntu it needs snapd, which Google Chrome's .deb does not." >&2
	echo "Install Chromium or Google Chrome with your package manager, or set SB_CHROME_PATH to one." >&2
	exit 1
fi
