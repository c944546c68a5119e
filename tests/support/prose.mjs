/** Some 1,400 characters of plain English. */
export const PROSE = `The committee met on Tuesday to talk about the move to the new warehouse, which has been put off twice \
since the spring. Most of the members felt that the delay had done no real harm, although the people who pack the orders \
said that the old building is now so crowded that they can hardly work in it.

After a long discussion, it was agreed that the move should not begin before the busy season is over. The manager will \
write to the landlord and ask whether the lease can be extended by 3 months, and she expects to have an answer by the end \
of next week. If he refuses, the stock that sells slowly will go into storage, and the rest will stay where it is.

There was also some concern about the cost of the new shelving, because the first estimate did not include the work of \
putting it up. The treasurer thought that the difference could be met from the reserve, but he would like to see a second \
offer before anything is signed. Nobody objected to this, and he promised to report back at the next meeting.

Finally, the chair thanked everyone for their patience, and reminded them that the customers have not yet been told about \
any of this. A short letter will be drafted when the date is known, so that there is no need to correct it afterwards.
`;
