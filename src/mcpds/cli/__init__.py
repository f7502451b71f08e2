"""The command line. Each command is the function of the same name in the module of the same name."""

import gc
import os
import sys

COMMANDS = ("diff", "check", "validate", "waive", "bump", "changelog", "rules", "snapshot", "export")


def main() -> None:
    # A run builds many objects and few cycles, so the collector's usual pace only costs time.
    gc.set_threshold(500_000)

    from mcpds.cli.streams import complain, prepare_streams
    from mcpds.errors import McpdsError

    prepare_streams()
    try:
        _run()
    except McpdsError as error:
        complain(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        complain(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error.strerror}"
        )
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit:
        raise
    except BaseException as error:  # A panic in a Rust library is no Exception.
        if os.environ.get("MCPDS_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        # The exception's text may quote a secret from a spec.
        complain(
            f"internal error ({type(error).__name__}), so there is no verdict. "
            "Please report it, with what MCPDS_DEBUG=1 prints."
        )
        sys.exit(2)
    finally:
        gc.freeze()  # Spares the collection at exit.


def _run() -> None:
    from mcpds.cli.app import run

    named = [name for name in COMMANDS if sys.argv[1:2] == [name]]
    try:
        run(named or COMMANDS)
    finally:
        sys.stdout.flush()
