"""The command line: read arguments, call the library, print. Commands import the library only when run."""

import atexit
import errno
import gc
import os
import sys
from typing import Any

import click

from ..core.errors import NEEDS_LINUX, DisagreementError, GridfuzzError
from . import checking, corpus, data, inputs, measuring, pictures
from .output import close_status, say_error


class Commands(click.Group):
    """Turns the user's errors into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        # Importing numba makes many lasting objects. Collecting among them, then and at exit, costs a third of it.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        # Nothing here multiplies matrices, and idle threads for it spin on the other cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            if sys.platform == "win32":
                raise GridfuzzError(NEEDS_LINUX)
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say_error("interrupted")
            ctx.exit(130)
        except GridfuzzError as error:
            say_error(str(error))
            ctx.exit(3 if isinstance(error, DisagreementError) else 2)
        except OSError as error:
            if error.errno in (errno.EPIPE, errno.ENOSPC):
                # Python would try to flush it again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno == errno.EPIPE:
                ctx.exit(141)
            # Every file that gridfuzz writes is named where that fails.
            place = error.filename or ("cannot write the output" if error.errno == errno.ENOSPC else None)
            say_error(f"{place}: {error.strerror}" if place else str(error))
            ctx.exit(2)
        finally:
            close_status()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gridfuzz")
def main() -> None:
    """Find the input that breaks a solution of a grid search problem.

    PROBLEM is a name that `gridfuzz problems` lists, such as tempter or poj2251, the path of a problem file, or the
    folder of a Kattis/ICPC package. With none of these, start from `gridfuzz diff`.

    Exit status: 0 all is well, 1 a fault was found, 2 bad usage, input or build, 3 the problem's own answers
    cannot be trusted, 130 interrupted.
    """


for module in (checking, inputs, corpus, data, measuring, pictures):
    for command in module.COMMANDS:
        main.add_command(command)
