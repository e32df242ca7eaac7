"""The Binder configuration, as far as it can be checked without Docker."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from btlab.course.start import first_lesson

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="repo2docker needs Linux or macOS")


def output_of(*command, **variables):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    env = os.environ | {"PATH": path} | variables
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True, stderr=subprocess.STDOUT)


def test_the_image_takes_a_recent_python_and_copies_btlab_before_installing_it():
    log = output_of("repo2docker", "--no-build", "--user-id=1000", "--user-name=duck", ".")
    assert "python=3.12" in log
    steps = ["src/ ${REPO_DIR}/", '-r "binder/requirements.txt"', "RUN ./binder/postBuild"]
    assert sorted(steps, key=log.index) == steps
    assert 'R2D_ENTRYPOINT="${REPO_DIR}/binder/start"' in log


def test_the_server_is_started_without_jupyters_offer_of_news(tmp_path):
    code = (
        "from jupyterlab_server.config import *; print(get_page_config([])['disabledExtensions'])"
    )
    command, home = [sys.executable, "-c", code], {"JUPYTER_CONFIG_DIR": str(tmp_path)}
    assert "announcements" not in output_of(*command, **home)
    assert "apputils-extension:announcements" in output_of("binder/start", *command, **home)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_jupyterlab_is_left_with_the_welcome_open(tmp_path):
    output_of("binder/postBuild", JUPYTERLAB_WORKSPACES_DIR=str(tmp_path))
    [saved] = tmp_path.glob("default-*")
    data = json.loads(saved.read_text())["data"]
    [tab] = data["layout-restorer:data"]["main"]["dock"]["widgets"]
    assert data[tab]["data"]["path"] == first_lesson() == "tutorials/00-welcome.ipynb"
