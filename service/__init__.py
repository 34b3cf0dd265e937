"""The HTTP service: routes, session stores and the web page."""
