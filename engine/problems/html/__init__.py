"""Tools for reading HTML, whatever its site. BeautifulSoup is slow to import, so start-up loads none of them."""
