"""The table of answers: for each of the user's questions, what each site says.

site_text ─▶ statements ─▶ features ─▶ choice ─▶ table
(the pages)  (each value   (how well    (one or   (with the model's and
             and its label) it fits)     none)     the editor's cells)
"""
