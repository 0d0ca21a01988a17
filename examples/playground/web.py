#!/usr/bin/env python3
"""Builds the playground for the browser, and serves it on this computer."""

import argparse
import functools
import http.server
import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = "wasm32-unknown-unknown"
WASM = "drove-playground.wasm"
# WebAssembly cannot detect SIMD as it runs, so drove uses it only if it is asked for here.
SIMD = f"target.{TARGET}.rustflags=['-Ctarget-feature=+simd128']"


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=HERE, encoding="utf-8").strip()


def install_target() -> None:
    if Path(output("rustc", "--print", "target-libdir", "--target", TARGET)).is_dir():
        return
    if not shutil.which("rustup"):
        sys.exit(f"This Rust has no library for {TARGET}, and there is no rustup to add it.")
    subprocess.check_call(["rustup", "target", "add", TARGET], cwd=HERE)


def build() -> Path:
    """Returns a folder that any static web server can serve."""
    install_target()
    subprocess.check_call(["cargo", "build", "--target", TARGET, "--config", SIMD], cwd=HERE)
    metadata = json.loads(
        output("cargo", "metadata", "--format-version=1", "--filter-platform", TARGET)
    )
    # The loader must match the release of macroquad that was compiled, so it comes from there.
    macroquad = next(each for each in metadata["packages"] if each["name"] == "macroquad")
    loader = Path(macroquad["manifest_path"]).parent / "js" / "mq_js_bundle.js"
    target = Path(metadata["target_directory"])
    site = target / "site"
    site.mkdir(exist_ok=True)
    for file in [HERE / "web" / "index.html", loader, target / TARGET / "debug" / WASM]:
        shutil.copyfile(file, site / file.name)
    return site


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""


def server(site: Path, port: int) -> http.server.HTTPServer:
    handler = functools.partial(QuietHandler, directory=site)
    return http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)


def serve(site: Path, port: int) -> None:
    with server(site, port) as running:
        print(f"Open http://127.0.0.1:{running.server_port}/ (Ctrl-C stops)", flush=True)
        running.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-only", action="store_true", help="do not serve it")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        site = build()
        print(f"The site is in {site}")
        if not arguments.build_only:
            serve(site, arguments.port)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
