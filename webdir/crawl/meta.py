"""The keys of `Request.meta` by which the spider speaks to the middlewares."""

ERRAND = "webdir_errand"
"""What the spider knows the request by."""
RESUMED = "webdir_resumed"
"""Whether the store has its answer already."""
RENDER = "webdir_render"
"""Present if the page's scripts are to be run. Its value is the site's encoding, or None."""
