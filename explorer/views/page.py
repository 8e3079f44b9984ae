"""The page that the server makes for each visitor."""

import math

import panel as pn

from ..algorithms.plugins import Plugins
from .component import Host

capacity: float = math.inf  # how many pages may be open at once
hosts: set[Host] = set()  # those that are
plugins = Plugins([])


def welcome() -> pn.viewable.Viewable:
    """Make a new visitor's page, or a message if the server is full."""
    if len(hosts) >= capacity:
        return pn.pane.Markdown(f"This server is full, with {capacity} visitors. Reload the page in a moment.")
    host = Host()
    hosts.add(host)
    opening_settings, mistakes = plugins.refreshed()
    host.session.greet(opening_settings, mistakes)

    def close(_: object) -> None:
        hosts.discard(host)
        host.session.close()

    if document := pn.state.curdoc:
        document.config.update(reconnect_session=False, notify_connection_status=False)  # the page does both itself
        document.on_event("connection_lost", close)
        document.on_session_destroyed(close)  # one that no browser ever connected to
        # Over a slow link the page's first session expires, and Panel would take the styles of the next from a CDN.
        document.template_variables.setdefault("dist_url", "static/extensions/panel/")
    return host
