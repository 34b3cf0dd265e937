"""Finds the domains and the policy that take a session's turn."""

from msgspec import Struct

from dialogue_core.errors import InputError
from dialogue_engine.desk import Desk
from dialogue_engine.engine import Engine
from dialogue_engine.listener import Reads
from policies.models.folder import CANDIDATE, DEFAULT_POLICY
from service.loading.domains import Domains, ServedDomain
from service.loading.policies import Agent, PolicyRegistry
from service.turns.session import Session

Wanted = tuple[str, str, str]
"""The domains as a request joins them, a policy, and any digest that the session is pinned to."""


class Cast(Struct, frozen=True):
    served: tuple[ServedDomain, ...]
    agents: tuple[Agent, ...]
    listener: Reads

    def engine(self) -> Engine:
        pairs = zip(self.agents, self.served, strict=True)
        return Engine(*(Desk(agent.manager, served.presenter) for agent, served in pairs))


def wanted_by(
    session: Session, domain: str | None, policy: str | None, first_domain: str, training: bool
) -> Wanted:
    if session.conversation.turn:
        session.check_fixed(domain, policy)
        return session.domains, session.policy, session.policy_digest
    if policy and f"@{CANDIDATE}" in policy and not training:
        raise InputError("only training sessions may use a candidate")
    return (
        domain or session.domains or first_domain,
        policy or session.asked_for or DEFAULT_POLICY,
        "",
    )


def cast_for(wanted: Wanted, domains: Domains, registry: PolicyRegistry) -> Cast:
    """Raises `NotLoadedError` until the policy is ready in every domain."""
    names, policy, digest = wanted
    served = domains.several(names)
    if digest:
        agents = [registry.resume(policy, digest, each.domain) for each in served]
    else:
        agents = [registry.choose(policy, served[0].domain)]
        agents += [registry.choose(agents[0].label, each.domain) for each in served[1:]]
    return Cast(served, tuple(agents), domains.listener_of(served))
