"""Builds the component before it is packed. A source distribution has it already."""

import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Component(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, dict[str, str]]) -> None:
        checkout = Path(self.root).parent
        script = checkout / "pkg/build/build.mjs"
        if not script.exists():
            return
        if not (checkout / "node_modules").exists():
            raise RuntimeError(f'run "npm install" in {checkout} first')
        subprocess.run(["node", script, "--python"], check=True)
        for licence in checkout.glob("LICENSE-*"):
            place = "toolweir" if self.target_name == "wheel" else "src/toolweir"
            build_data["force_include"][str(licence)] = f"{place}/{licence.name}"
