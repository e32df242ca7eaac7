import pytest

from btlab.course.contents import student_files
from btlab.course.site import build
from tests.static_site import serve_sites

FOLDER = "/school/year%202/trees/"
CHOSEN = ("00-welcome.ipynb", "01-ticks.ipynb", "03-selector.ipynb")


@pytest.fixture(scope="session")
def built_site(tmp_path_factory):
    """The folder of a site of btlab's own course, with only its first lessons. Do not change it.

    Every test that uses it runs in one worker, so it is built once.
    """
    out = tmp_path_factory.mktemp("site") / "site"
    files = {name: content for name, content in student_files().items() if name.endswith(CHOSEN)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "student_files", lambda source: files)
        build.site(out)
    return out


@pytest.fixture(scope="session")
def site_host(built_site):
    with serve_sites({FOLDER: built_site}) as host:
        yield host


@pytest.fixture(scope="session")
def site_address(site_host):
    """The address of the built site, in a sub-folder of its host. It ends with a slash."""
    return site_host.address + FOLDER
