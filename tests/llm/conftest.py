import pytest

from chat_server import ChatServer


@pytest.fixture
def server(monkeypatch):
    """The only server that a stage can find: no real key or address is left in the environment."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with ChatServer() as running:
        yield running
