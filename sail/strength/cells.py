def rows(path):
    for n, line in enumerate(path.read_bytes().decode("utf-8-sig", "replace").split("\n"), 1):
        if line.strip():
            entry, _, rest = line.partition("\t")
            yield n, entry.strip(), rest.partition("\t")[0].strip(" \r\ufffd")
