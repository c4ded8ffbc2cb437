"""For `streamlit run streamlit_app.py`. `workbench serve` runs the same app."""

import os
from pathlib import Path

from workbench.cli.common import DEFAULT_FOLDER
from workbench.web.server import application

app = application(Path(os.environ.get("WORKBENCH_PROJECT", DEFAULT_FOLDER)))
