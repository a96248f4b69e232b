"""The Scrapy side: from responses to stored observations."""
