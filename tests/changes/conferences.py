"""Three small conference sites, of which a test changes one from month to month."""

A, B, C = "http://icpp.test/", "http://b.test/", "http://c.test/"
NAMES = {A: "ICPP", B: "Beta", C: "Gamma"}
BODIES = {
    "registration": "<h2>Fees</h2><table><tr><th>Ticket<th>Early<th>Late"
    "<tr><td>Regular<td>S$1,200<td>S$1,400<tr><td>Student<td>S$600<td>S$700</table>",
    "venue": "<p>The conference is held at the Grand Hotel.</p>",
    "program": "<p>There are talks and posters on all three days.</p>",
    "sponsors": "<p>We thank Acme for its support.</p>",
    "important-dates": "<p>Paper submission deadline: 1 March 2027</p>",
}


def site(name="ICPP", heads=None, home="", **changed):
    """A body of None takes the page out of the menu and off the site."""
    bodies = {path: body for path, body in (BODIES | changed).items() if body is not None}
    labels = {path: path.replace("-", " ").title().rstrip("2") for path in bodies}
    menu = "".join(f'<li><a href="/{path}">{label}</a></li>' for path, label in labels.items())

    def page(path, title, body):
        head = f"<title>{title}</title>{(heads or {}).get(path, '')}"
        return f"<html lang=en><head>{head}</head><nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{body}</main>"

    pages = {path: page(path, labels[path], body) for path, body in bodies.items()}
    return {"": page("", name, f"<p>Welcome to the {name} conference on parallel processing.</p>{home}"), **pages}


def fee(amount):
    return BODIES["registration"].replace("S$1,200", amount)
