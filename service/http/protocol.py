"""uvicorn's quick HTTP/1.1 protocol, mended for clients that offer an upgrade."""

from contextlib import suppress

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class NoUpgradeProtocol(HttpToolsProtocol):
    """Serves a request that offers an upgrade as if it had not, as RFC 9110 allows.

    Java and `curl --http2` offer `h2c`. httptools takes all that follows such a head for the new
    protocol, and so drops the body. Here the head is parsed again, without the offer.
    """

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                return
            except HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                return
            except HttpParserUpgrade as upgrade:
                if self.parser.get_method() == b"CONNECT":  # No header makes it one.
                    self.send_400_response("CONNECT is not supported.")
                    return
                data = self._head_without_offer() + data[upgrade.args[0] :]
                self.parser = HttpRequestParser(self)
                with suppress(AttributeError):  # As uvicorn sets its first parser up.
                    self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _should_upgrade(self) -> bool:
        """uvicorn starts no request for a head of which this is true."""
        return True

    def _head_without_offer(self) -> bytes:
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        fields = (b"%b: %b\r\n" % field for field in self.headers if field[0] != b"upgrade")
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(fields))
