"""The engine for Python programs: no database, no chat. Import its names from `hearhear`."""

from hearhear.adapters.library.debate import Debate as Debate
from hearhear.adapters.library.events import Narration as Narration
from hearhear.adapters.library.events import Partial as Partial
from hearhear.engine.errors import HearhearError as HearhearError
from hearhear.engine.errors import InputError as InputError
from hearhear.engine.errors import ModelError as ModelError
from hearhear.engine.results.verdict import Verdict as Verdict
from hearhear.engine.state.log import Speech as Speech
