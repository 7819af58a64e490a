"""What posts are about, and the sentiment towards each topic.

`words` reads texts, `stems` groups the forms of a word, `terms` finds the phrases that a sample
keeps using, and `selection` makes topics of them. A `catalogue` finds those topics in any texts,
and `finder` runs all of that over a stream of posts.
"""
