"""One check in each file. The package above has what they share, and runs them.

A check has two functions. `suspect(counts)` is a cheap gate that lets ordinary candidates go
unread. It is given numbers or whole arrays, so it joins comparisons with `&` and `|`.
`fails(case)` then reads each suspect.
"""
