"""For `streamlit run streamlit_app.py`. `workbench serve` runs the same app."""

import os
from pathlib import Path

import streamlit as st

from workbench.cli.common import DEFAULT_FOLDER
from workbench.web.server import app_arguments

# Streamlit looks for this very assignment in the source, or it serves no routes.
app = st.App(**app_arguments(Path(os.environ.get("WORKBENCH_PROJECT", DEFAULT_FOLDER))))
