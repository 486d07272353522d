"""A binary heap of states' indices, with the lowest priority first. The caller keeps its size."""

from kabal_engine.search.compiled import Ints, inner

INDEX_BITS = 26
INDEX = 2**INDEX_BITS - 1


@inner
def push(heap: Ints, size: int, priority: int, index: int) -> None:
    entry, at = priority << INDEX_BITS | index, size
    while at and heap[at - 1 >> 1] > entry:
        heap[at], at = heap[at - 1 >> 1], at - 1 >> 1
    heap[at] = entry


@inner
def pop(heap: Ints, size: int) -> int:
    """`size` is that of the heap afterwards."""
    first, last, at = heap[0], heap[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += (child + 1 < size) & (heap[child + 1] < heap[child])
        if last <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(first & INDEX)
