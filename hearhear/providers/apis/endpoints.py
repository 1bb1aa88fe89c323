"""Works out a model's address and key from its name and the settings."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import SecretStr

from hearhear.engine.errors import InputError, Misconfigured
from hearhear.i18n import _
from hearhear.settings import Settings


@dataclass(frozen=True)
class Service:
    """A kind of model server. `key`, `url` and `model` name fields of the settings."""

    label: str
    model_class: str
    """Its module in this package and its class, which are imported on first use."""
    key: str | None
    url: str
    model: str | None = None
    default_url: str = ""
    default_model: str = ""


# With no model named, the first whose key or address is set is the default.
SERVICES = {
    "openai": Service("OpenAI", "openai.OpenAIModel", "openai_api_key", "openai_base_url",
                      "openai_model", "https://api.openai.com/v1", "gpt-5.4-mini"),
    "azure": Service("Azure OpenAI", "openai.OpenAIModel", "azure_openai_api_key",
                     "azure_openai_endpoint", "azure_openai_chat_deployment_name"),
    "gemini": Service("Gemini", "gemini.GeminiModel", "gemini_api_key", "google_gemini_base_url",
                      None, "https://generativelanguage.googleapis.com", "gemini-3.8-flash"),
    "anthropic": Service("Anthropic", "anthropic.AnthropicModel", "anthropic_api_key",
                         "anthropic_base_url", None, "https://api.anthropic.com",
                         "claude-sonnet-5-5"),
    "ollama": Service("Ollama", "ollama.OllamaModel", None, "ollama_base_url", "ollama_model",
                      "http://127.0.0.1:11434"),
}  # fmt: skip

_NAME = re.compile(r"(?!.*\.\.)[\w@][\w.:/@+=~-]{0,199}")


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    provider: str
    name: str
    url: str
    key: str = field(repr=False)
    url_from_request: bool = False
    """Nothing from the settings or the environment may be sent there."""
    key_from_request: bool = False

    @property
    def spec(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def service(self) -> Service:
        return SERVICES[self.provider]

    @property
    def official(self) -> bool:
        return self.url == self.service.default_url

    @property
    def server(self) -> str:
        """The server's name in a message. A path or a password may be secret: neither shows."""
        if self.official and self.provider != "ollama":
            return self.service.label
        host = urlsplit(self.url).netloc.rpartition("@")[2]
        if self.provider == "openai":
            # Translators: a name, which begins other messages as their {server}.
            return _("The model server at {host}", host=host)
        # Translators: a name, such as "Ollama at localhost:11434".
        return _("{service} at {host}", service=self.service.label, host=host)

    @property
    def url_source(self) -> str:
        # Translators: the label of a field on the web page. It stands in for a {setting}.
        return _('"Base URL"') if self.url_from_request else self.service.url.upper()

    @property
    def key_source(self) -> str:
        if self.key_from_request or self.url_from_request or not self.service.key:
            # Translators: the label of a field on the web page. It stands in for a {setting}.
            return _('"API key"')
        return self.service.key.upper()


def default_provider(settings: Settings) -> str:
    for provider, service in SERVICES.items():
        if _setting(settings, service.key) or _setting(settings, service.url):
            return provider
    return "ollama" if settings.ollama_model else "local"


def full_spec(spec: str, settings: Settings) -> str:
    provider, _colon, name = (part.strip() for part in spec.partition(":"))
    provider = provider.lower()
    if provider not in SERVICES:
        raise InputError(
            _(
                "I don't know the model {model}: write provider:name, the provider being "
                "{providers}.",
                model=repr(spec[:80]),
                providers=", ".join(["local", *SERVICES]),
            ),
            "model",
        )
    service = SERVICES[provider]
    name = name or _setting(settings, service.model) or service.default_model
    if not name:
        raise InputError(
            _(
                "{service} needs a model's name: write {provider}:NAME, or set {setting}.",
                service=service.label,
                setting=str(service.model).upper(),
                provider=provider,
            ),
            "model",
        )
    if not _NAME.fullmatch(name):
        raise InputError(
            _(
                "{name} is not a model's name: those have no spaces, and at most 200 letters, "
                "digits and marks such as - . : /",
                name=repr(name[:80]),
            ),
            "model",
        )
    return f"{provider}:{name}"


def endpoint_for(
    spec: str, settings: Settings, api_key: str | None = None, base_url: str | None = None
) -> Endpoint:
    """`api_key` and `base_url` come from a request. Such an address never gets the stored key."""
    provider, _colon, name = spec.partition(":")
    service = SERVICES[provider]
    api_key, base_url = (api_key or "").strip(), (base_url or "").strip()
    endpoint = Endpoint(
        provider,
        name,
        url=_tidy(provider, base_url) if base_url else configured_url(provider, settings),
        key=api_key if api_key or base_url else _setting(settings, service.key),
        url_from_request=bool(base_url),
        key_from_request=bool(api_key),
    )
    _check(endpoint)
    return endpoint


def configured_url(provider: str, settings: Settings) -> str:
    service = SERVICES[provider]
    return _tidy(provider, _setting(settings, service.url) or service.default_url)


def shown(url: str, *, path: bool) -> str:
    """The address without its password and query. Empty if it is no address."""
    if not is_web_address(url):
        return ""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path if path else ''}"


def _check(endpoint: Endpoint) -> None:
    label = endpoint.service.label
    if not endpoint.url:
        raise Misconfigured(
            _(
                "{service} needs an address: set {setting}.",
                service=label,
                setting=endpoint.url_source,
            )
        )
    if not is_web_address(endpoint.url):
        problem = _(
            "{setting} must be a whole address, such as http://localhost:8000.",
            setting=endpoint.url_source,
        )
        if endpoint.url_from_request:
            raise InputError(problem, "base_url")
        raise Misconfigured(problem)
    if not re.fullmatch(r"[!-~]*", endpoint.key):
        problem = _(
            "Copy {setting} again: it holds a space or a character no key has.",
            setting=endpoint.key_source,
        )
        raise InputError(problem, "api_key")
    needs_key = endpoint.provider == "azure" or (endpoint.official and endpoint.service.key)
    if needs_key and not endpoint.key:
        raise Misconfigured(
            _("{service} needs a key: set {setting}.", service=label, setting=endpoint.key_source)
        )


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname and parts.hostname.encode("idna"))
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        )
    except ValueError:
        return False


def _tidy(provider: str, url: str) -> str:
    """Removes the path that the SDK adds itself, which people often copy with the address."""
    added = {
        "openai": r"/chat/completions",
        "azure": r"/openai([/?].*)?",
        "gemini": r"/v1(beta)?",
        "anthropic": r"/v1(/messages)?",
        "ollama": r"/(v1|api(/chat)?)",
    }[provider]
    if provider == "ollama" and "://" not in url:
        url = f"http://{url}"
    return re.sub(rf"(?<!/){added}$", "", url.rstrip("/"))


def _setting(settings: Settings, name: str | None) -> str:
    value = getattr(settings, name) if name else None
    return (value.get_secret_value() if isinstance(value, SecretStr) else value or "").strip()
