"""The editing screen that `webdir edit` serves.

server ─▶ session ─▶ actions ─▶ rule_text ─▶ saved_file      what an action does
   └────▶ preview, controls, review_queue, page_choice       what the browser is shown
"""
