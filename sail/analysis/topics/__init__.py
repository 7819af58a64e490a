"""What posts are about, and the sentiment towards each topic.

`words` reads texts, `stems` groups the forms of a word, `terms` finds the phrases that a sample
keeps using, and `catalogue` makes topics of them. `finder` runs all that over a stream of posts.
"""
