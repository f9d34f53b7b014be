"""Generates the link's messages from the one muss.proto at every build, so that they cannot go stale."""

from pathlib import Path
from typing import Any

from grpc_tools import protoc
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GenerateMessages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        carried = root / "muss.proto"
        schema = carried if carried.exists() else root.parent.parent / "protocol" / "proto" / "muss.proto"
        package = root / "src" / "muss"
        if self.target_name == "sdist":
            build_data["force_include"][str(schema)] = carried.name
        elif protoc.main(
            ["protoc", f"-I{schema.parent}", f"--python_out={package}", f"--pyi_out={package}", schema.name]
        ):
            raise RuntimeError(f"cannot compile {schema}")
