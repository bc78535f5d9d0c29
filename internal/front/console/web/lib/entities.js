// The types of entity. theme.css gives each its colour.

export const entityTypes = new Map([
  ["PERSON", "Person"],
  ["ORG", "Organisation"],
  ["LOC", "Place"],
  ["PROD", "Product"],
  ["EVENT", "Event"],
  ["OTHER", "Other"],
]);
