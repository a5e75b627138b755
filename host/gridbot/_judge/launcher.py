"""A script that starts a judged program on Linux and macOS, and reports how it ended.

The judge does not start the program itself, for two reasons. The peak memory that the system
records for a process is never less than that of its parent at the start, so the parent must be
small. And on Linux this process adopts the program's orphans, which keeps them all in sight.

Its arguments are a socket's descriptor, the stack's size in bytes, and the command. It waits for
a byte from the socket, and kills the program if the socket closes. It writes these lines to it:

    started PID  or  failed ERRNO
    ended EXIT_CODE PEAK_BYTES
"""

import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    judge, stack_bytes, command = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    os.set_inheritable(judge, False)
    if not os.read(judge, 1):
        return
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    # A successful exec closes this pipe, and a failed one writes its error number to it.
    error_in, error_out = os.pipe()
    program = os.fork()
    if program == 0:
        exec_program(command, stack_bytes, error_out)
    for descriptor in (0, 1, 2, error_out):
        os.close(descriptor)
    error = os.read(error_in, 16)
    _thread.start_new_thread(kill_when_alone, (judge, program))
    attempt(os.write, judge, b"failed %s\n" % error if error else b"started %d\n" % program)

    while True:
        try:
            ended, status, usage = os.wait4(-1, 0)
        except ChildProcessError:
            return
        if ended == program:
            # macOS counts in bytes, and Linux in KiB.
            peak = usage.ru_maxrss if sys.platform == "darwin" else usage.ru_maxrss * 1024
            attempt(os.write, judge, b"ended %d %d\n" % (os.waitstatus_to_exitcode(status), peak))


def kill_when_alone(judge: int, program: int) -> None:
    """A judge that is killed cannot clean up. `main` returns when nothing is left."""
    attempt(os.read, judge, 1)
    import signal
    import time

    attempt(os.killpg, program, signal.SIGKILL)
    while sys.platform == "linux":
        with open(f"/proc/self/task/{os.getpid()}/children", "rb") as adopted:
            for child in adopted.read().split():
                attempt(os.kill, int(child), signal.SIGKILL)
        time.sleep(0.01)


def attempt(call: "Callable[..., object]", *arguments: object) -> None:
    """The judge, or the process to kill, may have gone already."""
    try:  # noqa: SIM105 - importing contextlib would slow down every case
        call(*arguments)
    except OSError:
        pass


def exec_program(command: list[str], stack_bytes: int, error_out: int) -> None:
    import resource
    import signal

    try:
        os.setsid()
        # Python ignores these two signals, and the program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        # A core dump would count as the program's output.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # macOS refuses this to a Python that was linked with a stack of its own size.
        if sys.platform == "linux":
            most = resource.getrlimit(resource.RLIMIT_STACK)[1]
            size = stack_bytes if most == resource.RLIM_INFINITY else min(stack_bytes, most)
            resource.setrlimit(resource.RLIMIT_STACK, (size, most))
        os.execv(command[0], command)
    except OSError as error:
        os.write(error_out, b"%d" % (error.errno or 0))
    finally:
        os._exit(127)


if __name__ == "__main__":
    main()
