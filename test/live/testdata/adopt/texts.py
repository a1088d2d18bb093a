"""Runs the adopted program against stand-ins for the SDKs, and prints the texts that it passes."""

import json
import runpy
import sys
from unittest.mock import MagicMock

for name in ("pulumi", "pulumi_random", "pulumi_tls"):
    sys.modules[name] = MagicMock()
runpy.run_path("__main__.py")
print(json.dumps(sys.modules["pulumi_random"].Uuid.call_args.kwargs["keepers"]))
