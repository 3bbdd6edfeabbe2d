import os

import pytest
from hypothesis import HealthCheck, settings

from gridfuzz.programs.build import sanitizers
from gridfuzz.programs.build.compiler import Compiler
from gridfuzz.programs.build.tools import BuildOptions
from gridfuzz.programs.languages import CPP

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


# The files in tests/released are never changed, so their long tests are named here.
LONG_RELEASED = ("json_keys_and_exit", "take_every_setting", "_effect", "corpus_is_", "_opens_", "_open")


def pytest_runtest_setup(item):
    released = item.path.parent.name == "released" and any(words in item.originalname for words in LONG_RELEASED)
    if (released or item.get_closest_marker("long")) and not os.environ.get("GRIDFUZZ_TEST_LONG"):
        pytest.skip("it is long: set GRIDFUZZ_TEST_LONG=1")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def builds_stay_out_of_the_users_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIDFUZZ_CACHE", str(tmp_path_factory.getbasetemp().parent / "gridfuzz-cache"))
        if os.environ.get("GRIDFUZZ_TEST_LONG"):
            # The long tests build dozens of programs with `bits/stdc++.h`, so they share a precompiled copy.
            for variant in ((), sanitizers.FLAGS):
                Compiler.find(CPP, BuildOptions(sandbox=False)).precompile(variant)
        yield
