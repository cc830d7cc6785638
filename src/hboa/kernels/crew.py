"""Threads that run one kernel together, and meet too often to ask the operating system each time.

They share a board with one cache line each: how many meetings the thread has reached, then its messages.
"""

from hboa.kernels.jit import inline
from hboa.kernels.layout import IntegerMatrix
from hboa.kernels.vectors import observe, publish, yield_core

BOARD_WIDTH = 16
MESSAGE = 1


@inline
def meet(board: IntegerMatrix, thread: int) -> None:
    """Wait until every thread has arrived."""
    if len(board) == 1:
        return
    meeting = board[thread, 0] + 1
    publish(board, thread * BOARD_WIDTH, meeting)
    for other in range(len(board)):
        spins = 0
        while observe(board, other * BOARD_WIDTH) < meeting:
            spins += 1
            if spins > 4096:
                yield_core()


@inline
def share(total: int, step: int, board: IntegerMatrix, thread: int) -> tuple[int, int]:
    """This thread's part of range(total), in whole steps."""
    if len(board) == 1:
        return 0, total
    steps = (total + step - 1) // step
    return steps * thread // len(board) * step, min(total, steps * (thread + 1) // len(board) * step)
