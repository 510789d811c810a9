term: Winter term
