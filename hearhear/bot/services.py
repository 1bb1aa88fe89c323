"""The parts that commands and running debates share. `wiring` builds them once."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from hearhear.bot.background import Background
from hearhear.bot.debates.budget import Budget
from hearhear.bot.debates.open_debates import OpenDebates
from hearhear.bot.debates.voting import Voting
from hearhear.bot.delivery.cards import CardUpdater
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.platform.scope import Scope
from hearhear.bot.store import Store
from hearhear.engine.errors import HearhearError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Caller, Models, Search
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    models: Models
    search: Search | None
    price: Callable[[str, Usage], Decimal | None]
    catalog: Catalog
    platforms: PlatformRegistry
    voting: Voting
    cards: CardUpdater
    open_debates: OpenDebates
    background: Background
    activity: Counter[tuple[str, str]]
    """What this process has done, by metric and label."""

    def caller(self, scope: Scope, member: str = "", as_of: float | None = None) -> Caller:
        """Calls models, and charges them to the scope's budget and the member's share of it."""
        spending = self.store.spending
        budget = Budget(spending, self.settings, self.background, self.activity, scope, member)
        return self.models.caller(scope.payer, budget, as_of)

    def explain(self, error: Exception) -> str:
        """A sentence that is safe to show a member. An unexpected error is logged instead."""
        if isinstance(error, HearhearError):
            return self.models.redact(error.translated())
        logger.error("An unexpected fault", exc_info=error)
        return _("Something went wrong in hearhear itself. The operator's log has the details.")
