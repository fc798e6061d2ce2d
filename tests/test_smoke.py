def test_a_tiny_collection_can_be_searched(ingest, client):
    ingest({"id": "a", "date": "1900", "text": "Tea from Ceylon."}, {"text": "Coffee."})
    assert client.get("/api/collections/test/search/?q=ceylon").json()["count"] == 1
