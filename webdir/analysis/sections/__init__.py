"""A site's sections: the pages and menu links that an editor would think of filing."""
