from tests.interfaces.serving import service_url  # noqa: F401
