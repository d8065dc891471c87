"""The picture that a saved notebook keeps, since by default it keeps no widget.

It is an ordinary output, after the widget. The widget hides it for as long as it is on show.
"""

import html
import threading
import uuid
from base64 import b64encode

from IPython.display import DisplayHandle, display

_PAUSE = 0.5
# The style hides what JupyterLab says in the place of a widget whose kernel has gone.
_STILL = """<style>
.jp-OutputArea-child:has(+ * > * > .pch-still) > .jp-OutputArea-output:not(:has(*)) {{
  display: none;
}}
</style>
<div class="pch-still {name}" style="max-width: 760px">
<img src="data:image/png;base64,{png}" alt="{alt}" style="width: 100%">
<p>{caption}<br><em>Run the cells to bring back the sliders.</em></p>
</div>"""


class Still:
    def __init__(self, alt: str) -> None:
        self._alt, self._name = alt, f"pch-{uuid.uuid4().hex}"
        self._output: DisplayHandle | None = None
        self._pending: threading.Timer | None = None
        self.hiding_style = f"<style>.{self._name} {{ display: none; }}</style>"

    def show(self, png: bytes, caption: str) -> None:
        self._output = display(self._bundle(png, caption), raw=True, display_id=True)

    def follow(self, png: bytes, caption: str) -> None:
        """Show this instead, once the sliders have come to rest."""
        if self._pending:
            self._pending.cancel()
        if self._output:
            bundle = self._bundle(png, caption)
            self._pending = threading.Timer(_PAUSE, self._output.update, [bundle], {"raw": True})
            self._pending.start()

    def _bundle(self, png: bytes, caption: str) -> dict[str, str]:
        picture, alt, words = b64encode(png).decode(), html.escape(self._alt), html.escape(caption)
        markup = _STILL.format(name=self._name, png=picture, alt=alt, caption=words)
        return {"text/html": markup, "image/png": picture, "text/plain": self._alt}
