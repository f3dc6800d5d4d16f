<tool id="cdsift_coding_score" name="cdsift score sequences" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>as coding or non-coding</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        #set $wanted = str($extras).split(',')
        ## Records are written as the input has them, so they are compressed if it is.
        #set $suffix = '.gz' if $sequences.ext.endswith('.gz') else ''
        #set $mates_suffix = '.gz' if $mates and $mates.ext.endswith('.gz') else ''
        cdsift coding-score '$sequences'
        -o '$scores'
        #if $mates
            --mates '$mates'
        #end if
        #if $transcripts
            --transcripts '$transcripts'
        #end if
        --prior '$prior'
        #for $one in $model
            #if $one
                --model '$one'
            #end if
        #end for
        #if 'kept' in $wanted
            --kept 'kept$suffix'
            #if $mates
                --kept-mates 'kept_mates$mates_suffix'
            #end if
        #end if
        #if 'discarded' in $wanted
            --discarded 'discarded$suffix'
            #if $mates
                --discarded-mates 'discarded_mates$mates_suffix'
            #end if
        #end if
        #if 'records' in $wanted
            --coding-fasta '$records'
        #end if
        #if 'proteins' in $wanted
            --proteins '$proteins'
        #end if
        #if 'cds' in $wanted
            --cds '$cds'
        #end if
        #if 'gff' in $wanted
            --gff '$gff'
        #end if
        #if 'multiqc' in $wanted
            --multiqc '$multiqc'
            --sample=${shlex.quote(str(($transcripts or $sequences).element_identifier))}
        #end if
        --genetic-code '$advanced.genetic_code'
        --strand '$advanced.strand'
        $advanced.scores_only
        @THREADS@
        #if 'kept' in $wanted
            && mv 'kept$suffix' '$kept'
            #if $mates
                && mv 'kept_mates$mates_suffix' '$kept_mates'
            #end if
        #end if
        #if 'discarded' in $wanted
            && mv 'discarded$suffix' '$discarded'
            #if $mates
                && mv 'discarded_mates$mates_suffix' '$discarded_mates'
            #end if
        #end if
    ]]></command>
    <inputs>
        <expand macro="sequences"/>
        <param argument="--mates" type="data" format="fasta,fasta.gz,fastq,fastq.gz" optional="true" label="Second reads of pairs" help="A pair is scored together. Pairs that are in one file, interleaved or as BAM, need nothing here."/>
        <param argument="--transcripts" type="data" format="gtf,gff3,gff3.gz" optional="true" label="Transcripts on a genome" help="As from StringTie. These are then scored, and Sequences must be their genome."/>
        <param argument="--prior" type="text" value="0.5" label="Share of the sequences that code" help="A number between 0 and 1, or auto to estimate it from the sample. It moves probabilities and calls, and no score.">
            <validator type="regex" message="Give auto, or a number between 0 and 1 such as 0.02">^(auto|0?\.\d*[1-9]\d*)\Z</validator>
        </param>
        <param argument="--model" type="data" format="json" multiple="true" optional="true" label="Your own models" help="Leave this empty to use the ready model, which suits any species."/>
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Also write">
            <option value="kept">The sequences called coding, in the input's own format</option>
            <option value="discarded">All the other sequences, in the input's own format</option>
            <option value="records">The sequences called coding, as FASTA</option>
            <option value="proteins">Their translations</option>
            <option value="cds">Their coding sequences (CDS)</option>
            <option value="gff">Their genes, as GFF3</option>
            <option value="multiqc">The sample's coding share, for MultiQC</option>
        </param>
        <section name="advanced" title="Advanced options">
            <param argument="--genetic-code" type="select" label="Genetic code" help="The NCBI table by which a coding sequence starts, stops and is translated. Give it if you know it, and always for mitochondria.">
                <option value="auto" selected="true">Standard, unless the sequences show another</option>
                <expand macro="genetic_codes"/>
            </param>
            <param argument="--strand" type="select" label="Where genes may lie">
                <option value="both" selected="true">On either strand</option>
                <option value="forward">On the strand given, as in stranded RNA-seq: a gene on the other counts against a sequence</option>
                <option value="given">Score the strand given and ignore the other, as the papers do</option>
            </param>
            <param argument="--scores-only" type="boolean" truevalue="--scores-only" falsevalue="" label="Write only the scores" help="This keeps the table small when there are many models."/>
        </section>
    </inputs>
    <outputs>
        <data name="scores" format="tsv" label="${tool.name} on ${on_string}: scores"/>
        <data name="kept" format_source="sequences" label="${tool.name} on ${on_string}: kept">
            <filter>extras and 'kept' in extras</filter>
        </data>
        <data name="kept_mates" format_source="mates" label="${tool.name} on ${on_string}: kept, second reads">
            <filter>extras and 'kept' in extras and mates</filter>
        </data>
        <data name="discarded" format_source="sequences" label="${tool.name} on ${on_string}: discarded">
            <filter>extras and 'discarded' in extras</filter>
        </data>
        <data name="discarded_mates" format_source="mates" label="${tool.name} on ${on_string}: discarded, second reads">
            <filter>extras and 'discarded' in extras and mates</filter>
        </data>
        <data name="records" format="fasta" label="${tool.name} on ${on_string}: coding sequences">
            <filter>extras and 'records' in extras</filter>
        </data>
        <data name="proteins" format="fasta" label="${tool.name} on ${on_string}: translations">
            <filter>extras and 'proteins' in extras</filter>
        </data>
        <data name="cds" format="fasta" label="${tool.name} on ${on_string}: CDS">
            <filter>extras and 'cds' in extras</filter>
        </data>
        <data name="gff" format="gff3" label="${tool.name} on ${on_string}: genes">
            <filter>extras and 'gff' in extras</filter>
        </data>
        <data name="multiqc" format="json" label="${tool.name} on ${on_string}: coding_share_mqc.json">
            <filter>extras and 'multiqc' in extras</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="sequences" value="yeast.fa.gz" ftype="fasta.gz"/>
            <param name="transcripts" value="transcripts.gtf" ftype="gtf"/>
            <param name="extras" value="discarded,gff"/>
            <output name="gff">
                <assert_contents>
                    <has_text_matching expression="\tCDS\t5985\t7814\t"/>
                </assert_contents>
            </output>
            <output name="discarded" ftype="fasta.gz" decompress="true">
                <assert_contents>
                    <has_text text="&gt;noncoding_"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="sequences" value="protein.fa" ftype="fasta"/>
            <assert_stderr>
                <has_text text="this looks like protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says of each read, contig or transcript whether it codes for protein, and finds its coding sequence (CDS) and protein.
It needs no training, no alignment and no related genome. Reads need no trimming, and long reads may have insertions
and deletions. The job's information gives the estimated share of the sample that codes.

**The table** has a row for each sequence:

================= ==============================================================================================
score             The natural logarithm of the odds that it codes, if half of all sequences do
call              *coding*, *noncoding*, or *uncertain* if it is too short
strand, frame     The likeliest reading. The frame is the number of bases before the first whole codon.
probability       That it codes, given the share that you chose
start, end        Its main CDS, with the stop codon
partial           Which codon that CDS lacks: *none*, *start*, *stop* or *both*
genes             How many CDS it has
genetic_code      The NCBI table by which they were read
own_score         For paired reads: the score of this read alone. The score and the call are those of the pair.
================= ==============================================================================================
    ]]></help>
    <citations>
        <expand macro="cdsift_citation"/>
    </citations>
</tool>
