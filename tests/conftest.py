"""Options and fixtures for the whole suite."""

import shutil
from pathlib import Path

import pytest

from proofnotes.publishing.toolchain import find_toolchain

TESTS = Path(__file__).parent


@pytest.fixture(scope="session")
def toolchain():
    return find_toolchain()


@pytest.fixture(scope="session")
def browser(toolchain):
    """The toolchain comes first: it cannot be installed once Playwright's event loop runs."""
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (program := next(found, None)):
        pytest.skip("these tests need Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail each test that would be skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of one folder share costly fixtures, such as a built site, so they share a core."""
    for item in items:
        area = item.path.relative_to(TESTS).parts[0] if TESTS in item.path.parents else "course"
        item.add_marker(pytest.mark.xdist_group(area))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip((yield), collector.config)


def refuse_skip(report, config):
    if report.skipped and config.getoption("no_skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report
