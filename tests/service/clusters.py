"""A real Redis Cluster."""

from contextlib import ExitStack, contextmanager

from tests.servers import RedisServer, free_port, wait_for

SLOTS = 16384


@contextmanager
def running_cluster(folder, *options, spares=0):
    """Three primaries, then any nodes that have joined but hold no slots."""
    with ExitStack() as stack:
        nodes, buses = [], []
        for _ in range(3 + spares):
            buses.append(free_port())
            clustering = ("--cluster-enabled", "yes", "--cluster-port", buses[-1])
            nodes.append(stack.enter_context(RedisServer(folder, *clustering, *options)))
        for n, node in enumerate(nodes):
            node.call("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(nodes[:3]):
            node.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * n // 3, SLOTS * (n + 1) // 3 - 1)
        for node in nodes[1:]:
            node.call("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, buses[0])
        wait_for(lambda: all(b"state:ok" in node.call("CLUSTER", "INFO") for node in nodes))
        yield nodes
